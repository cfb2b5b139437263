id: goose
name: goose
verified: docs
detect: goose
acp:
  command: goose
  args: [acp]
