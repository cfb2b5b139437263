id: qoder
name: Qoder
verified: handshake
detect: qodercli
signIn: qodercli login
settingsFiles: [.qoder]
phoneNote: true
acp:
  command: qodercli
  args: [--acp]
  package: "@qoder-ai/qodercli@1.1.112"
