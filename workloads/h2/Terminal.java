import java.math.BigDecimal;
import java.sql.SQLException;

/**
 * The transactions of one district. Districts share the tables, but each has its own range of keys in them, so what a
 * terminal reads does not depend on how far the others have got.
 */
final class Terminal {
    private static final int ROWS_PER_COMMIT = 1000, ITEMS_PER_SHELF = 100;

    private final Session session = new Session();
    private final int customers, items, firstId;
    private final long firstOrder;
    private long nextOrder, nextDelivery;

    Terminal(int district, int customers) throws SQLException {
        this.customers = customers;
        items = customers / 4;
        firstId = district * customers;
        firstOrder = (long) district << 32;
        forgetOrders();
    }

    void forgetOrders() {
        nextOrder = nextDelivery = firstOrder;
    }

    void populate(Input input) throws SQLException {
        for (int row = 0; row < customers; row++) {
            if (row < items)
                session.update("INSERT INTO item VALUES (?, ?, ?, 0)", firstId + row, input.words(2), money(input));
            session.update("INSERT INTO customer VALUES (?, ?, 0, ?, '')",
                    firstId + row, input.words(2), input.words(3).repeat(input.between(10, 90)));
            if (row % ROWS_PER_COMMIT == 0)
                session.commit();
        }
        session.commit();
    }

    void transact(Input input, Checksum checksum) throws SQLException {
        int customer = firstId + input.below(customers), percentile = input.below(100);
        if (percentile < 40)
            placeOrder(customer, input);
        else if (percentile < 70)
            pay(customer, input, checksum);
        else if (percentile < 80)
            deliverOldestOrder();
        else if (percentile < 90)
            showRecentOrders(checksum);
        else
            countSales(input, checksum);
        session.commit();
    }

    private void placeOrder(int customer, Input input) throws SQLException {
        for (int lines = input.between(2, 6); lines > 0; lines--) {
            int item = firstId + input.below(items), quantity = input.between(1, 9);
            session.update("UPDATE item SET sold = sold + ? WHERE id = ?", quantity, item);
            session.update("INSERT INTO line VALUES (?, ?, ?)", nextOrder, item, quantity);
        }
        session.update("INSERT INTO orders SELECT ?1, ?2, SUM(price * quantity) FROM line JOIN item ON item = id"
                + " WHERE order_id = ?1", nextOrder, customer);
        if (input.below(20) == 0)
            session.rollback(); // the customer thinks again
        else
            nextOrder++;
    }

    private void pay(int customer, Input input, Checksum checksum) throws SQLException {
        session.update("UPDATE customer SET balance = balance + ?, memo = LEFT(? || memo || bio, 500) WHERE id = ?",
                money(input), input.words(4), customer);
        session.query(checksum, "SELECT name, balance, memo FROM customer WHERE id = ?", customer);
    }

    private void deliverOldestOrder() throws SQLException {
        if (nextDelivery == nextOrder)
            return;
        session.update("UPDATE customer SET balance = balance - (SELECT total FROM orders WHERE id = ?1)"
                + " WHERE id = (SELECT customer FROM orders WHERE id = ?1)", nextDelivery);
        session.update("DELETE FROM line WHERE order_id = ?", nextDelivery++);
    }

    private void showRecentOrders(Checksum checksum) throws SQLException {
        session.query(checksum, "SELECT orders.id, name, total FROM orders JOIN customer ON customer.id = customer"
                + " WHERE orders.id BETWEEN ? AND ? ORDER BY total DESC, orders.id", nextOrder - 10, nextOrder);
    }

    private void countSales(Input input, Checksum checksum) throws SQLException {
        int first = input.below(items), last = Math.min(first + ITEMS_PER_SHELF, items - 1);
        session.query(checksum, "SELECT SUM(sold), MIN(name) FROM item WHERE id BETWEEN ? AND ? AND sold > 0",
                firstId + first, firstId + last);
    }

    private static BigDecimal money(Input input) {
        return BigDecimal.valueOf(input.between(100, 50_000), 2);
    }
}
