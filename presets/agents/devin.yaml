id: devin
name: Devin
verified: docs
detect: devin
phoneNote: true
acp:
  command: devin
  args: [acp]
