id: qwen
name: Qwen Code
verified: asking
detect: qwen
signIn: qwen
desk: [qwen, --resume, "{session}"]
settingsFiles: [.qwen]
acp:
  command: qwen
  args: [--acp, --approval-mode, default]
  package: "@qwen-code/qwen-code@0.24.4"
  node: 22
  asksPermission: true
  modes: [default]
  env:
    # No hooks, allow rules or MCP servers.
    QWEN_CODE_SAFE_MODE: "true"
    # Even then a trusted folder's .env redirects the model's traffic, and by default every folder is trusted.
    QWEN_CODE_SYSTEM_SETTINGS_PATH: "{caraka}/presets/agents/files/qwen-settings.json"
    QWEN_CODE_TRUSTED_FOLDERS_PATH: "{caraka}/presets/agents/files/qwen-folders.json"
  instructions:
    files: [QWEN.md, AGENTS.md]
