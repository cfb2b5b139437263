id: kiro
name: Kiro
verified: docs
detect: kiro-cli
settingsFiles: [.kiro]
phoneNote: true
acp:
  command: kiro-cli
  args: [acp]
