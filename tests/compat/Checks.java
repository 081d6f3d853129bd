import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.*;

import java.util.*;
import org.junit.*;
import org.junit.rules.Timeout;
import org.junit.runner.*;
import org.junit.runners.*;

/** A JUnit suite whose tests pass, fail and time out. The runner finds a stuck thread through the thread bean. */
@RunWith(Parameterized.class)
@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class Checks {
    @Parameterized.Parameters(name = "{0}")
    public static List<Integer> sizes() { return List.of(0, 3); }

    @Parameterized.Parameter public int size;

    @Test public void hasItems() { assertThat(Collections.nCopies(size, "x"), both(hasItem("x")).and(everyItem(is("x")))); }
    @Test(expected = ArithmeticException.class) public void divides() { Assert.assertEquals(2, 6 / size); }
    @Test public void followsNull() { Assert.assertEquals(1, (size == 0 ? null : "x").length()); }
    @Test public void assumes() { Assume.assumeTrue(size > 0); }

    public static class Slow {
        @Rule public Timeout timeout = Timeout.builder().withTimeout(1, java.util.concurrent.TimeUnit.SECONDS)
                .withLookingForStuckThread(true).build();

        @Test public void sleeps() throws InterruptedException { Thread.sleep(Long.MAX_VALUE); }
    }

    public static void main(String[] arguments) {
        Result result = JUnitCore.runClasses(Checks.class, Slow.class);
        System.out.println(result.getRunCount() + " ran, " + result.getAssumptionFailureCount() + " did not apply");
        result.getFailures().forEach(failure -> System.out.println(failure.getTestHeader() + ": " + failure.getTrimmedTrace()));
    }
}
