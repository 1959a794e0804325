package partiscope.recorder;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.KafkaProducer;

/** Plays a scenario once. */
final class Take {
    private static final long DEFAULT_BROKER_HEARTBEAT_MICROS = 5_000_000;

    private final Scenario scenario;
    private final String prefix;
    private final Broker broker;
    private final Workload workload;
    private final Cast cast;
    private final Journal journal = new Journal();
    /** Oldest first. */
    private final List<Pod> started = new CopyOnWriteArrayList<>();
    private volatile long end = Long.MAX_VALUE;

    Take(Scenario scenario, String prefix, Broker broker, KafkaProducer<String, String> producer) throws Exception {
        this.scenario = scenario;
        this.prefix = prefix;
        this.broker = broker;
        workload = new Workload(scenario, prefix, broker.admin, producer);
        cast = new Cast(scenario);
    }

    Studio.Result play(LoadProbe probe, long delayLimit) throws Exception {
        for (Pod pod : cast.pods) {
            prepare(pod);
        }
        warmUp();
        List<String> lines = shareEpochs(-1);
        long zero = Event.clock();
        end = zero + scenario.duration();
        Threads.start(() -> workload.flow(zero, () -> Event.clock() > end));
        scenario.groups().stream().filter(Scenario.Group::cold)
            .forEach(group -> group.founders().forEach(founder -> start(cast.of(founder))));
        LoadProbe.Watch watch = probe.watch(zero, delayLimit);
        for (Scenario.Action action : scenario.actions()) {
            if (watch.waitUntil(zero + action.at())) {
                act(action);
                watch.noteDone(zero + action.at());
            }
        }
        watch.waitUntil(end);
        end = Math.min(end, Event.clock());
        List<String> offsets = shareEpochs(scenario.duration() / 1000);
        for (Scenario.Group group : scenario.groups()) {
            String lead = scenario.duration() / 1000 + " " + group.name() + (group.share() ? " lag " : " offsets ");
            String id = prefix + group.name();
            (group.share() ? workload.shareLags(id) : workload.offsets(id)).forEach(line -> offsets.add(lead + line));
        }
        cast.pods.forEach(Pod::dismiss);
        lines.addAll(journal.lines(zero));
        lines.addAll(offsets);
        return new Studio.Result(watch.worstDelay(), lines);
    }

    private void prepare(Pod pod) throws Exception {
        String bootstrap = cast.getsIsolated(pod) ? pod.routeThrough(broker.relays.remove()) : broker.address;
        List<String> topics = scenario.topics().stream().map(Scenario.Topic::name).toList();
        Role role = new Role(bootstrap, prefix, topics, groupName(pod), clientId(member(pod)), pod.launch);
        if (cast.getsSignals(pod)) {
            pod.prepareJvm(role, scenario.broker().rehearsalSession(), event -> hear(pod, event));
        } else {
            pod.prepareThread(role, event -> hear(pod, event));
        }
    }

    /** A member id is the client id, a dash and a UUID. A plus keeps the UUID from sorting A after A-2. */
    private String clientId(Scenario.Member member) {
        boolean isStem = scenario.members().stream().anyMatch(other -> other.name().startsWith(member.name() + "-"));
        return member.name() + (isStem ? "+" : "");
    }

    private void warmUp() throws Exception {
        for (Scenario.Group group : scenario.groups()) {
            broker.watch(prefix + group.name(), event -> note(group.name(), event));
            if (!group.cold()) {
                List<Pod> founders = group.founders().stream().map(cast::of).toList();
                new Founding(scenario.broker(), broker, journal, group.name(), prefix + group.name(), founders)
                    .form(workload, group.share(), this::start);
            }
        }
        // Leaves 0:00 at any phase of the heartbeats.
        long heartbeat = started.stream().mapToLong(pod -> heartbeatInterval(pod.launch)).max().orElse(1);
        Event.sleepUntil(Event.clock() + ThreadLocalRandom.current().nextLong(heartbeat));
        started.forEach(pod -> pod.order("settle"));
        Thread.sleep(500);
        journal.forgetWarmUp();
    }

    private long heartbeatInterval(Scenario.Launch launch) {
        if (launch.joinsConsumerGroup() && scenario.broker().consumer() != null) {
            return scenario.broker().consumer().heartbeatInterval().value();
        }
        boolean setByBroker = launch.joinsConsumerGroup() || launch.app().share() != null;
        return setByBroker ? DEFAULT_BROKER_HEARTBEAT_MICROS : launch.config().heartbeatInterval();
    }

    /** The coordinator does not log every rise of a share group's epoch, so it is asked. */
    private List<String> shareEpochs(long millis) throws Exception {
        List<String> lines = new ArrayList<>();
        for (Scenario.Group group : scenario.groups()) {
            if (group.share()) {
                int epoch = broker.describeShareGroup(prefix + group.name()).groupEpoch();
                lines.add(millis + " " + group.name() + " share-epoch " + epoch);
            }
        }
        return lines;
    }

    private void act(Scenario.Action action) throws Exception {
        String verb = Scenario.variant(action.verb());
        JsonNode body = action.verb().get(verb);
        switch (verb) {
            case "start" -> {
                Pod pod = cast.of(action);
                boolean vacant = running(pod.launch.member()).stream().allMatch(old -> old.askedToStop);
                if (vacant || body.get("surge").asBoolean()) {
                    start(pod);
                }
            }
            case "stop" -> stopOldest(running(body.asInt()));
            case "retire" -> stopOldest(running(body.asInt()).stream().filter(this::hasSuccessor).toList());
            case "crash" -> running(body.asInt()).forEach(pod -> {
                pod.crash();
                note(pod.label, Event.now("crash"));
            });
            case "begin", "end" -> {
                for (Pod pod : running(body.get(1).asInt())) {
                    Event event = Event.now(verb + " " + body.get(0).asText());
                    if (pod.setFault(body.get(0).asText(), verb.equals("begin"))) {
                        note(pod.label, event);
                    }
                }
            }
            case "grow" -> {
                int topic = body.get("topic").asInt();
                workload.grow(topic, body.get("partitions").asInt());
                note(scenario.topics().get(topic).name(), Event.now("grown " + body.get("partitions")));
            }
            case "produce" -> workload.produce(Studio.JSON.treeToValue(body, Scenario.Produce.class));
            case "seek" -> running(body.get(0).asInt()).forEach(pod -> pod.order("seek " + body.get(1)));
            case "reset" -> {
                String group = scenario.groups().get(body.get(0).asInt()).name();
                var reset = Studio.JSON.treeToValue(body.get(1), Scenario.Reposition.class);
                note(group, Event.now(workload.reset(prefix + group, reset) ? "reset" : "reset-refused"));
            }
            default -> throw new IllegalArgumentException("cannot play the action " + verb);
        }
    }

    private void start(Pod pod) {
        long earlier = started.stream().filter(old -> old.launch.member() == pod.launch.member()).count();
        pod.label = groupName(pod) + "/" + member(pod).name() + (earlier == 0 ? "" : "#" + (earlier + 1));
        started.add(pod);
        note(pod.label, Event.now("start"));
        pod.order("start");
    }

    private void hear(Pod pod, Event event) {
        List<String> words = event.words();
        switch (words.get(0)) {
            case "assigned" -> pod.generation = Integer.valueOf(words.get(1));
            case "takes", "shares" -> pod.generation = 0;
            case "exit" -> pod.ended = true;
            // A record fails so many times in the whole group, whoever tries it.
            case "threw" -> cast.pods.stream().filter(other -> other != pod && groupName(other).equals(groupName(pod)))
                .forEach(other -> other.order("threw " + words.get(3)));
            default -> { }
        }
        note(pod.label, event);
    }

    private void note(String actor, Event event) {
        if (event.micros() <= end) {
            journal.add(actor, event);
        }
    }

    private void stopOldest(List<Pod> pods) {
        pods.stream().filter(pod -> !pod.askedToStop).findFirst().ifPresent(pod -> {
            note(pod.label, Event.now("stop"));
            pod.askedToStop = true;
            pod.order("stop");
        });
    }

    private boolean hasSuccessor(Pod pod) {
        return started.stream().skip(started.indexOf(pod) + 1L)
                .anyMatch(later -> later.launch.member() == pod.launch.member());
    }

    private List<Pod> running(int member) {
        return started.stream().filter(pod -> pod.launch.member() == member && !pod.ended).toList();
    }

    private Scenario.Member member(Pod pod) {
        return scenario.members().get(pod.launch.member());
    }

    private String groupName(Pod pod) {
        return scenario.groups().get(member(pod).group()).name();
    }
}
