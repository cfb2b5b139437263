id: junie
name: Junie
verified: docs
detect: junie
settingsFiles: [.junie]
acp:
  command: junie
  args: [--acp=true]
