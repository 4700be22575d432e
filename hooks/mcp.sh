#!/bin/sh
# The MCP server that agents start. Node runs only while there are requests; in between, this shell waits for the next.

launcher=${0%/*}/../bin/ainb
# The request that was read here goes first, on descriptor 3.
while IFS= read -r request; do
  "$launcher" mcp --until-idle 3<<REQUEST || exit
$request
REQUEST
done
