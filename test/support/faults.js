/** `npm run soak` takes the larger figure. */
export const size = (quick, soak) => (process.env.AINB_SOAK ? soak : quick);

export const patient = {timeout: 120_000};
