id: cursor
name: Cursor
verified: docs
detect: cursor-agent
settingsFiles: [.cursor]
acp:
  command: cursor-agent
  args: [acp]
