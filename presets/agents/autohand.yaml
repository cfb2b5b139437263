id: autohand
name: Autohand
verified: docs
detect: autohand
acp:
  command: autohand
  args: [--acp]
