import * as v from 'valibot';

export const flag = v.boolean('true or false');
export const amount = v.pipe(v.number('a number, 0 or more'), v.minValue(0, 'a number, 0 or more'));
