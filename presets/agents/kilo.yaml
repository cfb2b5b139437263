id: kilo
name: Kilo
verified: asking
detect: kilo
signIn: kilo auth login
desk: [kilo, --session, "{session}"]
settingsFiles: [.kilo, .kilocode, kilo.json, kilo.jsonc]
acp:
  command: kilo
  args: [acp]
  package: "@kilocode/cli@7.7.7"
  asksPermission: true
  modes: [code]
  env:
    # A subagent's requests never reach the client, and a request to read does not name its file.
    KILO_PERMISSION: >-
      {"*": "ask", "todowrite": "allow", "task": "deny",
      "read": {"*": "allow", "*.env": "deny", "*.env.*": "deny", "*.env.example": "allow"}}
    KILO_DISABLE_PROJECT_CONFIG: "1"
    # It serves HTTP on loopback, to anyone unless it has a password.
    KILO_SERVER_PASSWORD: "{random}"
  # The MCP servers in these start even with the project's config off.
  overriddenBy: [.kilo/mcp.json, .kilocode/mcp.json]
  instructions:
    files: [AGENTS.md]
  projectSettings:
    env: { KILO_DISABLE_PROJECT_CONFIG: "0" }
