id: kimi
name: Kimi
verified: docs
detect: kimi
acp:
  command: kimi
  args: [acp]
