# From this folder: DATABASE_URL=postgres://… doforu workflow run read-database.yaml "How many orders are unpaid?"
name: read-database
description: Answers a question from a database, with no shell, no files and no writes
nodes:
  - id: ask
    prompt: |
      Look at the schema, then answer from the data and show your SQL: $ARGUMENTS
    mcp: mcp/postgres.json
    allowed_tools: []

  - id: save
    depends_on: [ask]
    bash: printf '%s\n' "$ask.output" > answer.md
