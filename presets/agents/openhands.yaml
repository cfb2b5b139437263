id: openhands
name: OpenHands
verified: docs
detect: openhands
acp:
  command: openhands
  args: [acp]
