id: cursor
name: Cursor
verified: docs
detect: cursor-agent
settingsFiles: [.cursor]
phoneNote: true
acp:
  command: cursor-agent
  args: [acp]
