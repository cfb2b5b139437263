id: stakpak
name: Stakpak
verified: docs
detect: stakpak
phoneNote: true
acp:
  command: stakpak
  args: [acp]
