id: qwen
name: Qwen Code
verified: asking
detect: qwen
signIn: qwen
desk: [qwen, --resume, "{session}"]
settingsFiles: [.qwen, .qwenignore, .agentignore, .aiignore, .mcp.json]
restrictions:
  files: [.qwen/settings.json, ~/.qwen/settings.json]
  deny: [permissions.deny, tools.exclude]
  ask: [permissions.ask]
phoneNote: true
acp:
  command: qwen
  # It never asks to read a file of the workspace, so what would need a card is refused outright.
  args:
    - --acp
    - --approval-mode=default
    - --exclude-tools={deny}
    - --exclude-tools={askRead}
    - --exclude-tools=Read(./**/{credential})
    - --exclude-tools=Read(./**/{credential}/**)
  package: "@qwen-code/qwen-code@0.24.4"
  node: 22
  asksPermission: true
  # Its search tool ignores those refusals.
  readsCredentials: true
  modes: [default]
  env:
    # No hooks, allow rules or MCP servers.
    QWEN_CODE_SAFE_MODE: "true"
    # Even so, a trusted folder's .env redirects the model's traffic, and by default every folder is trusted.
    QWEN_CODE_SYSTEM_SETTINGS_PATH: "{caraka}/presets/agents/files/qwen-settings.json"
    QWEN_CODE_TRUSTED_FOLDERS_PATH: "{caraka}/presets/agents/files/qwen-folders.json"
  instructions:
    files: [QWEN.md, AGENTS.md]
