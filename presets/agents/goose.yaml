id: goose
name: goose
verified: docs
detect: goose
settingsFiles: [.goose]
phoneNote: true
acp:
  command: goose
  args: [acp]
