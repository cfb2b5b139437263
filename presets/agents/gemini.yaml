id: gemini
name: Gemini CLI
verified: asking
detect: gemini
signIn: gemini
desk: [gemini, --resume, "{session}"]
settingsFiles: [.gemini, .geminiignore]
restrictions:
  files: [.gemini/settings.json]
  deny: [tools.exclude, excludeTools]
  ask: [tools.confirmationRequired]
phoneNote: true
acp:
  command: gemini
  args: [--acp, --approval-mode, default, --policy, "{caraka}/presets/agents/files/gemini-ask.toml"]
  package: "@google/gemini-cli@0.72.0"
  asksPermission: true
  modes: [default]
  env:
    # A trusted folder's settings start MCP servers, hooks and other commands.
    GEMINI_CLI_TRUST_WORKSPACE: "false"
  instructions:
    files: [GEMINI.md]
  projectSettings:
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" }
    importsFrom: [GEMINI.md, .gemini/GEMINI.md]
cli:
  command: gemini
  guessesMentions: true
  importsFrom: [GEMINI.md, .gemini/GEMINI.md]
  args: [--output-format, stream-json, --skip-trust, --approval-mode, auto_edit]
  resume: [--resume, "{session}"]
  output: jsonl
  read:
    - { when: { type: init }, session: session_id }
    - { when: { type: message, role: assistant }, chunk: content }
    - { when: { type: tool_use }, tool: tool_name }
    - { when: { type: result, status: error }, error: error.message }
