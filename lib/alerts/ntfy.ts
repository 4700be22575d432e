import type {Channel} from './channel';

export const ntfy: Channel = {
  name: 'ntfy',
  isEscalation: true,
  isOn: settings => settings.ntfy_url !== '',
  // ntfy takes JSON at the server's root. Its other form puts the title in a header, which holds only ASCII.
  async send({title, body, kind}, {settings}, signal) {
    const [, root = '', topic] = /^(.*\/)([\w-]+)\/?$/.exec(settings.ntfy_url) ?? [];
    const response = await fetch(root, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(settings.ntfy_token && {authorization: `Bearer ${settings.ntfy_token}`}),
      },
      body: JSON.stringify({topic, title, message: body, priority: kind === 'blocked' ? 4 : 3, tags: ['inbox_tray']}),
      redirect: 'error',
      signal,
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
  },
};
