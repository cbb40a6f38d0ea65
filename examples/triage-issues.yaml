# From this folder: GITHUB_TOKEN=… doforu workflow run triage-issues.yaml owner/repo
name: triage-issues
description: Labels new issues, with no tool but those for reading and updating them
nodes:
  - id: triage
    prompt: |
      Read the open issues of $ARGUMENTS that have no label.
      Label each one bug, feature or question, and finish with a list of what you labelled.
    mcp: mcp/github.json
    allowed_tools: [mcp__github__list_issues, mcp__github__issue_read, mcp__github__issue_write]
    timeout: 600000
