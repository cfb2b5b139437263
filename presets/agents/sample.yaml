# Caraka's own stand-in, for trying the bridge on a machine that has no agent.
id: sample
name: Sample agent
verified: asking
acp:
  command: "{node}"
  args: ["{caraka}/dist/sample-agent.cjs", "{language}"]
  asksPermission: true
