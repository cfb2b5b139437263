id: kiro
name: Kiro
verified: docs
detect: kiro-cli
acp:
  command: kiro-cli
  args: [acp]
