package partiscope.recorder;

import java.util.concurrent.locks.LockSupport;

/** The application thread's time: it spends it on work, and stands still during a stall. */
final class Pace {
    private static final long SLICE_NANOS = 20_000_000;

    private boolean stalled;
    private volatile boolean released;

    synchronized void setStalled(boolean isStalled) {
        stalled = isStalled;
        notifyAll();
    }

    /** The take is over, so nothing takes time any more. */
    void release() {
        released = true;
        setStalled(false);
    }

    synchronized void sitOutStall() {
        while (stalled) {
            try {
                wait();
            } catch (InterruptedException interrupted) {
                throw new IllegalStateException(interrupted);
            }
        }
    }

    /** Goes in slices, so that work makes no progress while the process is frozen. */
    void work(long micros) {
        long left = micros * 1000;
        sitOutStall();
        while (left > 0 && !released) {
            long began = System.nanoTime();
            LockSupport.parkNanos(Math.min(left, SLICE_NANOS));
            left -= Math.min(System.nanoTime() - began, 5 * SLICE_NANOS);
            sitOutStall();
        }
    }
}
