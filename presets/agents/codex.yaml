id: codex
name: Codex
verified: asking
detect: codex
signIn: codex login
desk: [codex, resume, "{session}"]
settingsFiles: [.codex, .agents]
restrictions:
  files: [.codex/rules]
phoneNote: true
acp:
  command: codex-acp
  package: "@agentclientprotocol/codex-acp@2.14.1"
  node: 22
  asksPermission: true
  confinesCommands: true
  # Its sandbox stops writes, but lets a command read any file.
  readsCredentials: true
  modes: [read-only]
  env:
    INITIAL_AGENT_MODE: read-only
    # The adapter would trust the folder, whose rules could then skip the card and whose MCP servers would start.
    CODEX_CONFIG: >-
      {"projects": {{workspaceJson}: {"trust_level": "untrusted"}, {repositoryJson}: {"trust_level": "untrusted"}}}
  # Codex saves a rule here at each "don't ask again", and a command that matches one runs with no request.
  overriddenBy: [~/.codex/rules, $CODEX_HOME/rules]
  instructions:
    files: [AGENTS.md]
  projectSettings:
    env: { CODEX_CONFIG: "{}" }
cli:
  command: codex
  args: [exec, --json, --sandbox, workspace-write, --skip-git-repo-check, "{resume}", "-"]
  resume: [resume, "{session}"]
  output: jsonl
  read:
    - { when: { type: thread.started }, session: thread_id }
    - { when: { type: item.completed, item.type: agent_message }, text: item.text }
    - { when: { type: item.started, item.type: command_execution }, tool: item.command }
    - { when: { type: item.started, item.type: file_change }, tool: item.changes.*.path }
    - { when: { type: turn.failed }, error: error.message }
