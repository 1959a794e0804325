package partiscope.recorder;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Every process that a scenario may start, and what will be done to each. */
final class Cast {
    final List<Pod> pods = new ArrayList<>();
    private final Map<Object, Pod> podsByOrigin = new IdentityHashMap<>();
    private final Map<Pod, Set<String>> fates = new IdentityHashMap<>();

    Cast(Scenario scenario) {
        List<Scenario.Action> actions = scenario.actions();
        for (Scenario.Group group : scenario.groups()) {
            group.founders().forEach(founder -> enlist(founder, founder, actions));
        }
        for (int index = 0; index < actions.size(); index++) {
            JsonNode launch = actions.get(index).verb().at("/start/launch");
            if (!launch.isMissingNode()) {
                enlist(actions.get(index), Studio.JSON.convertValue(launch, Scenario.Launch.class),
                    actions.subList(index, actions.size()));
            }
        }
    }

    private void enlist(Object origin, Scenario.Launch launch, List<Scenario.Action> later) {
        Pod pod = new Pod(launch);
        pods.add(pod);
        podsByOrigin.put(origin, pod);
        fates.put(pod, later.stream().map(action -> harm(action.verb(), launch.member())).collect(Collectors.toSet()));
    }

    private static String harm(JsonNode verb, int member) {
        if (verb.path("crash").asInt(-1) == member) {
            return "crash";
        }
        return verb.at("/begin/1").asInt(-1) == member ? verb.at("/begin/0").asText() : "";
    }

    /** The pod of a founder's launch, or of a start action. */
    Pod of(Object origin) {
        return podsByOrigin.get(origin);
    }

    boolean getsSignals(Pod pod) {
        return fates.get(pod).contains("crash") || fates.get(pod).contains("freeze");
    }

    boolean getsIsolated(Pod pod) {
        return fates.get(pod).contains("isolate");
    }
}
