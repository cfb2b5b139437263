id: junie
name: Junie
verified: docs
detect: junie
acp:
  command: junie
  args: [--acp=true]
