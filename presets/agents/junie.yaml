id: junie
name: Junie
verified: docs
detect: junie
settingsFiles: [.junie]
phoneNote: true
acp:
  command: junie
  args: [--acp=true]
