# From this folder: NTFY_TOPIC=… doforu workflow run notify.yaml
name: notify
description: Sends the day's commits to your phone, if you have an ntfy topic
nodes:
  - id: commits
    bash: git log --since=yesterday --format=%s

  - id: has-topic
    bash: if [ -n "$NTFY_TOPIC" ]; then echo yes; else echo no; fi

  - id: send
    depends_on: [commits, has-topic]
    when: $has-topic.output == 'yes'
    prompt: |
      Send one notification that sums up these commits in a sentence:
      $commits.output
    mcp: mcp/ntfy.json
    allowed_tools: []
