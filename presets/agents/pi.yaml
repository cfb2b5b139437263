# The adapter is not by pi's makers.
id: pi
name: pi
verified: docs
detect: pi-acp
phoneNote: true
acp:
  command: pi-acp
