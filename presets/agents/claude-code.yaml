id: claude-code
name: Claude Code
verified: asking
detect: claude
signIn: claude auth login
signInCheck: [claude, auth, status]
desk: [claude, --resume, "{session}"]
settingsFiles: [.claude, .claude.json, .mcp.json]
restrictions:
  files: [.claude/settings.json, .claude/settings.local.json]
  deny: [permissions.deny]
  ask: [permissions.ask]
acp:
  command: claude-agent-acp
  package: "@agentclientprotocol/claude-agent-acp@0.117.1"
  env:
    # Each command is assessed as if it starts in the workspace, so a `cd` must not outlast its own command.
    CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1"
    # A slash command's own text can mention a file too, and Caraka never sees that text.
    CLAUDE_CODE_DISABLE_FILE_MENTIONS: "1"
  asksPermission: true
  modes: [default, plan]
  interruptToSteer: true
  planning: { tool: EnterPlanMode, folder: ~/.claude/plans }
  meta:
    claudeCode:
      options:
        allowDangerouslySkipPermissions: false
        # A repository's settings can run commands unasked and redirect the model's traffic.
        settingSources: [user]
        settings:
          # A hook or an allow rule would skip the card. "*" covers tools that later versions add.
          disableAllHooks: true
          permissions: { ask: ["*"], deny: ["{deny}"] }
          # What an instruction file imports goes to the model with no request, so it may import only documents.
          claudeMdExcludes: &excludes ["**/!(*.md|README|package.json)", "{workspace}/**/{credential}/**"]
  instructions:
    files: [CLAUDE.md, .claude/CLAUDE.md, AGENTS.md]
    meta: [systemPrompt, append]
  projectSettings:
    meta:
      claudeCode:
        options:
          settingSources: [user, project, local]
  sandbox:
    needs: { linux: [bwrap, socat], darwin: [sandbox-exec] }
    tools: [Bash]
    fields: [command, description, timeout, run_in_background]
    leaveField: dangerouslyDisableSandbox
    hostRequest: { tool: SandboxNetworkAccess, field: host }
    meta:
      claudeCode:
        options:
          # Lists merge across settings files, so any of them could take a command out of the sandbox.
          settingSources: []
          settings:
            sandbox:
              enabled: true
              failIfUnavailable: true
              autoAllowBashIfSandboxed: false
              enableWeakerNestedSandbox: true
  bypass:
    mode: bypassPermissions
    meta:
      claudeCode:
        options:
          allowDangerouslySkipPermissions: true
          settings:
            permissions: { ask: ["{ask}"] }
cli:
  command: claude
  env: { CLAUDE_CODE_DISABLE_FILE_MENTIONS: "1" }
  # It edits the workspace, and is refused whatever else it would have to ask for.
  args:
    - --print
    - --output-format=stream-json
    - --verbose
    - --include-partial-messages
    - --permission-mode=acceptEdits
    - --add-dir={inbox}
    - --settings
    - &settings
      disableAllHooks: true
      claudeMdExcludes: *excludes
      permissions:
        ask: ["{ask}"]
        deny: ["Read(./**/{credential})", "Read(!{notCredential})", "{deny}"]
    - --setting-sources=user
    - --append-system-prompt=If the project has a CLAUDE.md or an AGENTS.md, read it first and follow it.
  projectSettings:
    args:
      - --print
      - --output-format=stream-json
      - --verbose
      - --include-partial-messages
      - --permission-mode=acceptEdits
      - --add-dir={inbox}
      - --settings
      - *settings
  resume: ["--resume={session}"]
  output: jsonl
  read:
    - { when: { type: system, subtype: init }, session: session_id }
    - { when: { type: stream_event, parent_tool_use_id: null }, chunk: event.delta.text }
    - { when: { type: assistant }, tool: message.content.*.name }
    - { when: { type: result, is_error: false }, answer: result }
    - { when: { type: result, is_error: true }, error: result }
    - { when: { type: result, is_error: true }, error: errors.* }
