import type {Params, RequestName} from '../../protocol/messages';
import type {Host} from '../../relay/link/host';
import type {Uses} from '../parts';
import type {Asker, Prompt} from './route';

/** Returns the function that sends a request to a host. It tells the host who asks, which only this machine can know. */
export function passToHost(
  {sessionStore, directory}: Uses<'sessionStore' | 'directory'>,
  host: Host,
  name: RequestName,
  params: object,
  {author, ownSession}: Asker,
): (changes?: object, prompt?: Prompt) => Promise<unknown> {
  return async (changes, prompt) => {
    const send = (who: Params<RequestName>['who']): Promise<unknown> => host.call(name, {...params, ...changes, who});
    if (!author || !ownSession) return send({});
    const admitted = prompt && author.admit(prompt.to, prompt.text);
    const {hop = 1, isOutside = false} = admitted?.author ?? {};
    // After /clear, an agent keeps its authority over the agents that it started under its earlier keys.
    const formerKeys = sessionStore
      .sessions()
      .map(({key}) => key)
      .filter(key => key !== author.key && directory.lastSuccessorOf(key)?.key === author.key);
    const {isAgent} = author;
    const remoteAuthor = {keys: [author.key, ...formerKeys], name: ownSession.identity.name, isAgent, hop, isOutside};
    const result = await send({remoteAuthor}).catch(error => {
      admitted?.withdraw();
      throw error;
    });
    if (result === null) admitted?.withdraw();
    return result;
  };
}
