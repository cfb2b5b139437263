id: openhands
name: OpenHands
verified: docs
detect: openhands
phoneNote: true
acp:
  command: openhands
  args: [acp]
