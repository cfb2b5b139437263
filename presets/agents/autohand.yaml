id: autohand
name: Autohand
verified: docs
detect: autohand
phoneNote: true
acp:
  command: autohand
  args: [--acp]
