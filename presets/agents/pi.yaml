# The adapter is not by pi's makers.
id: pi
name: pi
verified: docs
detect: pi-acp
acp:
  command: pi-acp
