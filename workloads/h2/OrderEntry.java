import java.sql.SQLException;

/**
 * Order entry on an in-memory H2 database. A request is one transaction, by one of several {@link Terminal}s.
 *
 * <p>The tables are the live set. H2's B-trees copy on write, so each transaction replaces old pages with young ones.
 */
final class OrderEntry extends Driver {
    private static final String[] SCHEMA = {
        "CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR, price DECIMAL(8, 2), sold INT)",
        "CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR, balance DECIMAL(12, 2), bio VARCHAR, memo VARCHAR)",
        "CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INT, total DECIMAL(12, 2))",
        "CREATE TABLE line (order_id BIGINT, item INT, quantity INT)",
        "CREATE INDEX orders_by_customer ON orders (customer)",
        "CREATE INDEX lines_by_order ON line (order_id)",
    };
    private static final String[] UNDO = {
        "UPDATE item SET sold = 0 WHERE sold <> 0",
        "UPDATE customer SET balance = 0, memo = '' WHERE balance <> 0 OR memo <> ''",
        "DELETE FROM orders",
        "DELETE FROM line",
    };

    private final Clients clients = clients();
    private final int customers = parameter("customers", 4 * clients.threads, 100_000_000);
    private final Terminal[] terminals = new Terminal[clients.threads];
    private Session administrator;

    private OrderEntry(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new OrderEntry(arguments).run();
    }

    @Override
    void setUp(Input input) throws SQLException {
        administrator = new Session();
        administer(SCHEMA);
        for (int district = 0; district < terminals.length; district++) {
            terminals[district] = new Terminal(district, customers / terminals.length);
            terminals[district].populate(input);
        }
    }

    @Override
    void iterate(Input input, Checksum checksum) throws Exception {
        clients.run(input, checksum, (thread, choices, results) -> terminals[thread].transact(choices, results));
        administrator.query(checksum, "SELECT COUNT(*), SUM(total) FROM orders");
        administrator.query(checksum, "SELECT item, SUM(quantity) AS n FROM line GROUP BY item ORDER BY n DESC, item");
    }

    @Override
    void restore() throws SQLException {
        administer(UNDO);
        for (Terminal terminal : terminals)
            terminal.forgetOrders();
    }

    private void administer(String[] statements) throws SQLException {
        for (String statement : statements)
            administrator.update(statement);
        administrator.commit();
    }
}
