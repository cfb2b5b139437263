id: mistral-vibe
name: Mistral Vibe
verified: docs
detect: vibe-acp
phoneNote: true
acp:
  command: vibe-acp
