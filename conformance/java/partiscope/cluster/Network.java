package partiscope.cluster;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.RequestHeader;
import partiscope.recorder.Threads;

/**
 * Stands a gate before each node, which the node advertises. A gate tells who is calling by the client id in the
 * requests. While two parties are cut apart nothing crosses, and as with TCP the bytes arrive later.
 */
final class Network implements AutoCloseable {
    /** Begins the client id of everything that is not a node. */
    static final String CLIENT = "client:";
    /** A node's client ids hold its id, as in {@code broker-1-fetcher-0} and {@code raft-client-1}. */
    private static final Pattern NODE_ID = Pattern.compile("\\d+");

    /** {@code from} is {@code everyone}, {@code cluster}, {@code clients}, {@code brokers} or {@code controllers}. */
    private record Cut(String party, String from) {
        boolean parts(String one, String other) {
            return party.equals(one) && covers(other) || party.equals(other) && covers(one);
        }

        private boolean covers(String other) {
            String kind = other.startsWith(CLIENT) ? "clients"
                : Node.isController(Integer.parseInt(other)) ? "controllers" : "brokers";
            return from.equals("everyone") || from.equals(kind) || from.equals("cluster") && !kind.equals("clients");
        }
    }

    private final List<Cut> cuts = new ArrayList<>();
    private final Set<String> losingAnAnswer = new HashSet<>();
    private final List<ServerSocket> gates = new ArrayList<>();

    /** Returns the gate's port. */
    int guard(int node, int port) throws IOException {
        ServerSocket gate = Ports.listen();
        gates.add(gate);
        Threads.start(() -> {
            try {
                while (true) {
                    new Connection(gate.accept(), String.valueOf(node)).open(port);
                }
            } catch (IOException closed) {
                // The take is over.
            }
        });
        return gate.getLocalPort();
    }

    /** A party is a node's id or a client's id. */
    synchronized void cut(String party, String from) {
        cuts.add(new Cut(party, from));
    }

    synchronized void mend(String party, String from) {
        cuts.remove(new Cut(party, from));
        notifyAll();
    }

    synchronized void mendAll() {
        cuts.clear();
        notifyAll();
    }

    /** The broker handles this client's next produce request, and the connection closes instead of answering. */
    synchronized void loseAnswer(String client) {
        losingAnAnswer.add(client);
    }

    @Override
    public void close() throws IOException {
        for (ServerSocket gate : gates) {
            gate.close();
        }
    }

    private synchronized boolean losesAnswer(String client) {
        return losingAnAnswer.remove(client);
    }

    private synchronized void awaitPassage(String one, String other) throws InterruptedException {
        while (one != null && cuts.stream().anyMatch(cut -> cut.parts(one, other))) {
            wait();
        }
    }

    private final class Connection {
        private final Socket near;
        private final String node;
        /** Null until the first request. */
        private volatile String caller;
        private volatile Integer doomed;

        Connection(Socket near, String node) {
            this.near = near;
            this.node = node;
        }

        void open(int port) throws IOException {
            try {
                Socket far = new Socket(Ports.HOST, port);
                Threads.start(() -> pump(near, far));
                Threads.start(() -> pump(far, near));
            } catch (IOException down) {
                near.close();
            }
        }

        private void pump(Socket from, Socket to) throws InterruptedException {
            try (from; to) {
                to.setTcpNoDelay(true);
                for (ByteBuffer frame = read(from); frame != null; frame = read(from)) {
                    if (from == near) {
                        inspect(RequestHeader.parse(frame.position(Integer.BYTES)));
                    } else if (doomed != null && doomed == frame.getInt(Integer.BYTES)) {
                        return;
                    }
                    awaitPassage(caller, node);
                    to.getOutputStream().write(frame.array());
                }
                awaitPassage(caller, node);
            } catch (IOException hungUp) {
                // One end has gone, and closing both tells the other.
            }
        }

        private void inspect(RequestHeader header) {
            Matcher id = NODE_ID.matcher(header.clientId());
            if (header.clientId().startsWith(CLIENT)) {
                caller = header.clientId();
            } else if (id.find()) {
                caller = id.group();
            } else {
                throw new IllegalStateException("cannot tell who `" + header.clientId() + "` is");
            }
            if (header.apiKey() == ApiKeys.PRODUCE && losesAnswer(caller)) {
                doomed = header.correlationId();
            }
        }
    }

    /** One request or answer with its length in front, or null once the sender has gone. */
    private static ByteBuffer read(Socket socket) {
        try {
            DataInputStream input = new DataInputStream(socket.getInputStream());
            int length = input.readInt();
            ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + length).putInt(length);
            input.readFully(frame.array(), Integer.BYTES, length);
            return frame;
        } catch (IOException gone) {
            return null;
        }
    }
}
