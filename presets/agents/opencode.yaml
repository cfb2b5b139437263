id: opencode
name: opencode
verified: asking
detect: opencode
signIn: opencode auth login
desk: [opencode, --session, "{session}"]
settingsFiles: [.opencode, opencode.json, opencode.jsonc]
acp:
  command: opencode
  args: [acp]
  package: "opencode-ai@1.19.5"
  asksPermission: true
  modes: [build]
  env:
    # A subagent's requests never reach the client, and a request to read does not name its file.
    OPENCODE_PERMISSION: >-
      {"*": "ask", "todowrite": "allow", "task": "deny",
      "read": {"*": "allow", "*.env": "deny", "*.env.*": "deny", "*.env.example": "allow"}}
    OPENCODE_DISABLE_PROJECT_CONFIG: "1"
    # It serves HTTP on loopback, to anyone unless it has a password.
    OPENCODE_SERVER_PASSWORD: "{random}"
  # The plugins that these hold or name are run even with the project's config off.
  overriddenBy:
    - opencode.json
    - opencode.jsonc
    - .opencode/opencode.json
    - .opencode/opencode.jsonc
    - .opencode/plugin
    - .opencode/plugins
  instructions:
    files: [AGENTS.md]
  projectSettings:
    env: { OPENCODE_DISABLE_PROJECT_CONFIG: "0" }
cli:
  command: opencode
  args: [run, --format, json]
  resume: [--session, "{session}"]
  output: jsonl
  read:
    - { session: sessionID }
    - { when: { type: text }, text: part.text }
    - { when: { type: tool_use }, tool: part.state.title }
    - { when: { type: error }, error: error.data.message }
