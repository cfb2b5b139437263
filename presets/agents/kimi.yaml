id: kimi
name: Kimi
verified: docs
detect: kimi
phoneNote: true
acp:
  command: kimi
  args: [acp]
