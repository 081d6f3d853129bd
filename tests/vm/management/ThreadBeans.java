import com.sun.management.ThreadMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** The thread bean: counts, times, allocation, what threads hold and wait for, and deadlocks. */
public class ThreadBeans {
    static final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static Object kept;

    record Lock(String name) {}

    interface Body { void run() throws Exception; }

    static void show(String what, Object value) { System.out.println(what + ": " + value); }

    static Thread start(String name, Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception e) {
                // an interrupt ends it
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static Thread await(Thread thread, Thread.State state) {
        while (thread.getState() != state)
            Thread.yield();
        return thread;
    }

    static void end(Thread thread) throws InterruptedException {
        thread.interrupt();
        thread.join();
    }

    static void describe(Thread thread) {
        ThreadInfo info = threads.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        LockInfo lock = info.getLockInfo();
        show(info.getThreadName(), info.getThreadState() + " on " + (lock == null ? null : lock.getClassName())
                + " of " + info.getLockOwnerName() + " in " + info.getStackTrace()[0].getMethodName());
        for (MonitorInfo monitor : info.getLockedMonitors())
            show("  locked", monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
        for (LockInfo synchronizer : info.getLockedSynchronizers())
            show("  owns", synchronizer.getClassName());
    }

    static void counts() throws Exception {
        threads.resetPeakThreadCount();
        int live = threads.getThreadCount(), daemons = threads.getDaemonThreadCount();
        long started = threads.getTotalStartedThreadCount();
        List<Thread> sleepers = new ArrayList<>();
        for (int i = 0; i < 5; i++)
            sleepers.add(start("sleeper", () -> Thread.sleep(Long.MAX_VALUE)));
        show("more live", threads.getThreadCount() - live);
        show("more daemons", threads.getDaemonThreadCount() - daemons);
        show("ids match", threads.getAllThreadIds().length == threads.getThreadCount());
        for (Thread sleeper : sleepers)
            end(sleeper);
        show("more live", threads.getThreadCount() - live);
        show("more at peak", threads.getPeakThreadCount() - live);
        show("more started", threads.getTotalStartedThreadCount() - started);
        long dead = sleepers.get(0).getId();
        show("a dead thread", threads.getThreadInfo(dead) + " " + threads.getThreadCpuTime(dead) + " "
                + Arrays.toString(threads.getThreadAllocatedBytes(new long[] {dead, dead})));
    }

    static long allocate(int count, int length) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < count; i++)
            kept = new byte[length];
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    static void measures() throws Exception {
        allocate(1, 1);
        show("small objects", allocate(100_000, 8));
        show("large objects", allocate(10, 1 << 20));
        Thread worker = await(start("worker", () -> {
            allocate(100, 100_000);
            while (threads.getCurrentThreadUserTime() < 30_000_000)
                continue;
            Thread.sleep(Long.MAX_VALUE);
        }), Thread.State.TIMED_WAITING);
        long[] ids = {worker.getId(), Thread.currentThread().getId()};
        show("its megabytes", threads.getThreadAllocatedBytes(ids)[0] / 1_000_000);
        show("its user time", threads.getThreadUserTime(ids)[0] >= 30_000_000);
        show("its time", threads.getThreadCpuTime(worker.getId()) >= 10_000_000);
        end(worker);
    }

    static void inner(Object outer, Object awaited) throws InterruptedException {
        synchronized (outer) {
            synchronized (awaited) {
                awaited.wait();
            }
        }
    }

    static synchronized void outer(Object lock, Object awaited) throws InterruptedException {
        synchronized (lock) {
            inner(lock, awaited);
        }
    }

    static void locks() throws Exception {
        threads.setThreadContentionMonitoringEnabled(true);
        Lock held = new Lock("held");
        ReentrantLock owned = new ReentrantLock();
        Thread waiter = await(start("waiter", () -> {
            owned.lock();
            outer(held, new int[0]);
        }), Thread.State.WAITING);
        Thread blocked = await(start("blocked", () -> inner(held, held)), Thread.State.BLOCKED);
        Thread parked = await(start("parked", owned::lockInterruptibly), Thread.State.WAITING);
        Thread.sleep(30);
        for (Thread thread : List.of(waiter, blocked, parked))
            describe(thread);
        ThreadInfo info = threads.getThreadInfo(blocked.getId(), 1);
        show("blocked", info.getBlockedCount() + " " + (info.getBlockedTime() >= 20) + " " + info.getWaitedCount());
        show("frames", info.getStackTrace().length);
        info = threads.getThreadInfo(parked.getId());
        show("waited", (info.getWaitedCount() >= 1) + " " + (info.getWaitedTime() >= 20));
        threads.setThreadContentionMonitoringEnabled(false);
        show("untimed", threads.getThreadInfo(blocked.getId()).getBlockedTime());
        show("all are dumped", threads.dumpAllThreads(true, true).length == threads.getThreadCount());
        show("deadlocked", names(threads.findDeadlockedThreads()));
        for (Thread thread : List.of(parked, waiter, blocked))
            end(thread);
    }

    static Object names(long[] ids) {
        return ids == null ? null : Arrays.stream(threads.getThreadInfo(ids)).map(i -> i.getThreadName()).sorted().toList();
    }

    static void deadlocks() {
        Lock[] ring = {new Lock("a"), new Lock("b"), new Lock("c")};
        CyclicBarrier barrier = new CyclicBarrier(5);
        for (int i = 0; i < ring.length; i++) {
            Lock first = ring[i], second = ring[(i + 1) % ring.length];
            start(first.name, () -> {
                synchronized (first) {
                    barrier.await();
                    inner(second, second);
                }
            });
        }
        Lock monitor = new Lock("monitor");
        ReentrantLock lock = new ReentrantLock();
        start("lock first", () -> {
            lock.lock();
            barrier.await();
            inner(monitor, monitor);
        });
        start("monitor first", () -> {
            synchronized (monitor) {
                barrier.await();
                lock.lock();
            }
        });
        for (long[] ids = null; ids == null || ids.length < 5; ids = threads.findDeadlockedThreads())
            Thread.yield();
        show("on monitors", names(threads.findMonitorDeadlockedThreads()));
        show("on anything", names(threads.findDeadlockedThreads()));
    }

    public static void main(String[] arguments) throws Exception {
        counts();
        measures();
        locks();
        deadlocks();
    }
}
