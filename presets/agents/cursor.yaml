id: cursor
name: Cursor
verified: docs
detect: cursor-agent
acp:
  command: cursor-agent
  args: [acp]
