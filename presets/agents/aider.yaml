id: aider
name: aider
verified: docs
detect: aider
settingsFiles: [".aider*"]
phoneNote: true
cli:
  command: aider
  args: ["--message={prompt}", --yes, --no-stream, --no-auto-commits]
  resume: [--restore-chat-history]
