// What the daemon and our code inside an agent agree on about commands.

/** `late`: what the command was meant for is over. */
export type CommandOutcome = 'taken' | 'late' | 'refused';

/** After this the daemon tells the user that nothing was confirmed. So an agent that was suspended must not act on it. */
export const commandLifeMs = 3000;
