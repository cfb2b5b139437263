id: kiro
name: Kiro
verified: docs
detect: kiro-cli
settingsFiles: [.kiro]
acp:
  command: kiro-cli
  args: [acp]
