id: stakpak
name: Stakpak
verified: docs
detect: stakpak
acp:
  command: stakpak
  args: [acp]
