import type {FlagRule} from '../flags';

export const flags: FlagRule[] = [
  {names: '--no-tools -nt --no-builtin-tools -nbt --no-extensions -ne --no-mcp --no-skills -ns --no-approve -na'},
  {names: '--no-prompt-templates -np --no-themes --no-context-files -nc --offline --verbose'},
  {names: '--provider --model --models --thinking --tools -t --exclude-tools -xt', takes: 'value'},
  {names: '--extension -e --skill --prompt-template --theme --use-theme --tui-mode', takes: 'value'},
  {names: '--session-dir --agent-dir', takes: 'value'},
  {names: '--approve -a', verdict: 'bypass'},
  {names: '--continue -c --resume -r --print -p', verdict: 'spent'},
  {names: '--session --session-id --fork --name -n --mode', takes: 'value', verdict: 'spent'},
];
