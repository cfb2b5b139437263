id: mistral-vibe
name: Mistral Vibe
verified: docs
detect: vibe-acp
acp:
  command: vibe-acp
