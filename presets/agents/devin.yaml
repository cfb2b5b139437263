id: devin
name: Devin
verified: docs
detect: devin
acp:
  command: devin
  args: [acp]
