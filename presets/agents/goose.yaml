id: goose
name: goose
verified: docs
detect: goose
settingsFiles: [.goose]
acp:
  command: goose
  args: [acp]
